# Contracts that many blocks share.
#
# Where a block's enum ends in `""`, Nomad reads the empty string as "not set".

## A string, or a number or Bool that Nomad gets as one.
Text = String | Number | Bool

## Names with a text each, as in `env` and `meta`. A null leaves its name out.
Pairs = Map(Text?)

## A string with something in it.
NonEmpty = String & != ""

## What a job or a group may be called.
Name = NonEmpty
  & satisfies("a name without null characters", fn(name) => !builtin.contains(name, "\u0000"))

## A time to wait, which may be none at all.
Delay = Duration & >= "0s"

## How the wait between attempts to reschedule may grow.
delay_functions = ["constant", "exponential", "fibonacci"]

## A TCP or UDP port. Nomad reads 0 as "not set".
PortNumber = Int & >= 0 & <= 65535

## The label of one of the group's ports or, where the block allows it, a port number.
PortLabel = String | Int
