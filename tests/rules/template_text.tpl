first {{ env "NOMAD_DC" }}
second {{ keyOrDefalt "a" "b" }}
