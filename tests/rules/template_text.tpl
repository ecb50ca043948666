first {{ env "A" }}
second {{ keyOrDefalt "a" "b" }}
