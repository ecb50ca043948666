let zones = []
per_zone = 6 / len(zones)
