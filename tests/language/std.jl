strings = [
  std.upper("né"), std.trim(" a\n"), std.trim_prefix("v1", "v"), std.position("né!", "!")
  std.substring("héllo", 1, 3), std.replace("a.b.c", ".", "-"), std.pad_start(7, 3, "0")
  std.join(std.split("a,,b", ","), "|"), std.indent("a\n\nb", 2), std.shell_quote("it's")
]
lists = [
  std.sort([10, 9]), std.sort(["bb", "c"], len), std.unique([1, 2, 1]), std.chunks([1, 2, 3], 2)
  std.flatten([[1], [], [2]]), std.slice([1, 2, 3], 1), std.find([1, 2], fn(n) => n > 5)
  std.group_by(["a", "bb", "c"], fn(word) => str(len(word))), std.max(["90s", "2m"])
]
let ports = { http = 80, admin = null }
records = [
  std.compact(ports), std.omit(ports, ["http"]), std.get(ports, "ssh", 22)
  std.from_entries(std.entries(ports)) == ports, std.overlay([{ a = 1 }, { a = 2 }])
]
numbers = [std.floor(-1.5), std.round(2.5), std.pow(2, 62), std.parse_int("ff", 16), std.fixed(1, 2)]
patterns = [std.find_all("a1b22", '\d+'), std.regex_replace("a=b", '(.)=(.)', "$2=$1")]
durations = [std.seconds("1m30s"), std.add_durations(["45m", "45m"]), std.scale_duration("1s", 0.5)]
encodings = [
  std.base64("né"), std.base64_decode("bsOp"), std.url_encode("a b/c"), std.md5("abc")
  std.to_json({ a = [1] }), std.to_yaml({ a = "no" }), std.to_toml({ a.b = 1 }), std.parse_yaml("a: 1")
]
