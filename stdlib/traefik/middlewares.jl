let access = import "access.jl"
let is = import "values.jl"
let Headers = import "headers.jl"

let AddPrefix = {
  ## What to put before the path.
  prefix: is.Text
}

let StripPrefix = {
  ## The prefixes to take off.
  prefixes: is.Texts
  ## Whether an empty path becomes `/`. Deprecated in Traefik 3.
  forceslash: is.Flag
}

let StripPrefixRegex = {
  ## The prefixes to take off, as regular expressions.
  regex: is.Texts
}

let ReplacePath = {
  ## The new path.
  path: is.Text
}

let Replacement = {
  ## What to look for.
  regex: is.Text
  ## What to put in its place, where `$1` stands for a group.
  replacement: is.Text
}

let Redirect = {
  ## Whether clients may remember the redirect.
  permanent: is.Flag
}

let RedirectScheme = {
  ## The scheme to redirect to.
  scheme: is.Text
  ## The port to redirect to.
  port: is.Port
} & Redirect

let Chain = {
  ## The middlewares, in order.
  middlewares: is.References
}

let Errors = {
  ## The statuses to replace, such as `404` or `500-599`.
  status: is.Texts
  ## The service that has the pages.
  service: is.Reference
  ## The page's path, where `{status}` stands for the status.
  query: is.Text
  ## The only headers to send to that service.
  errorrequestheaders: is.Texts
  ## The status to give in place of each. Since Traefik 3.
  statusrewrites: Map(Int)?
}

let Buffering = {
  ## The largest request.
  maxrequestbodybytes: is.Whole
  ## The largest request to keep in memory.
  memrequestbodybytes: is.Whole
  ## The largest response.
  maxresponsebodybytes: is.Whole
  ## The largest response to keep in memory.
  memresponsebodybytes: is.Whole
  ## When to send a request again.
  retryexpression: is.Text
}

let CircuitBreaker = {
  ## When to stop sending requests.
  expression: is.Text
  ## How often to test that.
  checkperiod: is.Time
  ## How long to stop for.
  fallbackduration: is.Time
  ## How long to take over starting again.
  recoveryduration: is.Time
  ## The status to give meanwhile. Since Traefik 3.
  responsecode: is.Whole
}

let Compress = {
  ## Types to leave alone.
  excludedcontenttypes: is.Texts
  ## The only types to compress. Since Traefik 3.
  includedcontenttypes: is.Texts
  ## The smallest response to compress.
  minresponsebodybytes: is.Whole
  ## The encodings to offer, the best first. Since Traefik 3.
  encodings: is.Texts
  ## The encoding for a client that names none. Since Traefik 3.
  defaultencoding: is.Text
}

let Retry = {
  ## The most attempts.
  attempts: is.Whole
  ## The first wait between them.
  initialinterval: is.Time
  ## How long to keep trying. Since Traefik 3.
  timeout: is.Time
  ## Statuses that count as failures. Since Traefik 3.
  status: is.Texts
  ## The largest request to keep for another attempt. Since Traefik 3.
  maxrequestbodybytes: is.Whole
  ## Whether to give up when the network fails. Since Traefik 3.
  disableretryonnetworkerror: is.Flag
  ## Whether to repeat methods such as POST too. Since Traefik 3.
  retrynonidempotentmethod: is.Flag
}

let ContentType = {
  ## Whether to guess the type. Deprecated in Traefik 3.
  autodetect: is.Flag
}

let GrpcWeb = {
  ## The origins that may call.
  alloworigins: is.Texts
}

Http = {
  ## Lengthens the path.
  addprefix: AddPrefix?
  ## Asks for a password.
  basicauth: access.Passwords?
  ## Reads a whole body before passing it on.
  buffering: Buffering?
  ## Several middlewares under one name.
  chain: Chain?
  ## Spares a failing service.
  circuitbreaker: CircuitBreaker?
  ## Compresses responses.
  compress: is.switch(Compress)
  ## Guesses a missing `Content-Type`.
  contenttype: is.switch(ContentType)
  ## Asks for a password, by digest.
  digestauth: access.Passwords?
  ## Refuses paths with certain encoded characters. Since Traefik 3.
  encodedcharacters: access.EncodedCharacters?
  ## Replaces error pages.
  errors: Errors?
  ## Asks another server whether to let a request through.
  forwardauth: access.ForwardAuth?
  ## Turns gRPC-Web into gRPC. Since Traefik 3.
  grpcweb: GrpcWeb?
  ## Sets headers.
  headers: Headers?
  ## Limits the requests under way.
  inflightreq: access.InFlightRequests?
  ## Lets only some addresses through.
  ipallowlist: access.AllowList?
  ## The older name of `ipallowlist`.
  ipwhitelist: access.WhiteList?
  ## Passes on the client's certificate in headers.
  passtlsclientcert: access.ClientCertificate?
  ## A plugin's own options, under its name. They are not checked.
  plugin: Map({ .. })?
  ## Limits how often requests may come.
  ratelimit: access.RateLimit?
  ## Redirects by a regular expression on the URL.
  redirectregex: (Replacement & Redirect)?
  ## Redirects to another scheme or port.
  redirectscheme: RedirectScheme?
  ## Replaces the path.
  replacepath: ReplacePath?
  ## Replaces it by a regular expression.
  replacepathregex: Replacement?
  ## Tries a failed request again.
  retry: Retry?
  ## Shortens the path.
  stripprefix: StripPrefix?
  ## Shortens it by regular expressions.
  stripprefixregex: StripPrefixRegex?
}

Tcp = {
  ## Limits the open connections.
  inflightconn: access.InFlight?
  ## Lets only some addresses through.
  ipallowlist: access.Addresses?
  ## The older name of `ipallowlist`.
  ipwhitelist: access.Addresses?
}
