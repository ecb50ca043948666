# The fields that a snippet writes in a block, besides those that a contract requires. A rule asks for
# each of these, or the block is of no use without it.

job = ["group"]
group = ["task"]
task = ["config"]
service = ["port"]
template = ["data"]
artifact = ["source"]
volume = ["type", "source"]
volume_mount = ["destination"]
constraints = ["attribute", "value"]
affinities = ["attribute", "value"]
spreads = ["attribute"]
upstreams = ["local_bind_port"]
variable = ["type"]
