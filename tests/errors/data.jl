settings = import "support/broken.json"
