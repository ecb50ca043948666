# The topics of `jobc doc`, which an editor shows too. No job imports this.

## The schemas that jobs are written against: one for each of Nomad's blocks.
stanza = stanza

## The options that each task driver takes in a task's `config`.
##
## The node reads these loosely: it fills in each `${…}`, converts between strings, numbers and
## Bools, and takes a record in place of a list of one. Other drivers' options are not checked.
driver = import "nomad/drivers.jl"

## Functions for strings, regular expressions, lists, records, numbers, durations and encodings.
std = std

## The functions of Nomad's HCL, with Nomad's meaning.
hcl = hcl

## Traefik's configuration as a service's tags, with the keys of Traefik 2.11 and 3.7.
traefik = traefik

## The shapes of Nomad's API, under the API's own names.
json = json

## A job in the shape of Nomad's API, which `json.Job` describes.
toJson = toJson

## `render(job, sample)` gives the text of each template, by its group, its task and its destination.
render = render

## `len(x)` counts a string's characters, a list's elements or a record's fields.
len = len

## `keys(record)` lists the names of the fields, in order.
keys = keys

## `values(record)` lists the values of the fields, in order.
values = values

## `range(n)` counts from 0, and `range(from, to)` from `from`. Both stop before the end.
range = range

## `str(x)` is the value as text. A string stays as it is.
str = str
