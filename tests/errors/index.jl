let zones = ["a", "b"]
zone = zones[2]
