# The middlewares that decide who gets through, and how often.

let is = import "values.jl"

let IpStrategy = {
  ## Which address of `X-Forwarded-For` is the client's, counted from the right.
  depth: is.Whole
  ## Addresses in that header to pass over.
  excludedips: is.Ranges
  ## The length of the prefix that makes IPv6 addresses one client. Since Traefik 3.
  ipv6subnet: is.Whole
}

let Source = {
  ## By address.
  ipstrategy: IpStrategy?
  ## By this header.
  requestheadername: is.Text
  ## By the host that is asked for.
  requesthost: is.Flag
}

let ClientTls = {
  ## The authority to trust, or its path.
  ca: is.Text
  ## The certificate to show, or its path.
  cert: is.Text
  ## Its private key, or the key's path.
  key: is.Text
  ## Whether to take any certificate.
  insecureskipverify: is.Flag
}

let AuthTls = ClientTls & {
  ## Has no effect.
  caoptional: is.Flag
}

let Redis = {
  ## The servers' addresses.
  endpoints: is.Texts
  ## Connects with TLS.
  tls: ClientTls?
  ## The user to log in as.
  username: is.Text
  ## That user's password.
  password: is.Text
  ## The database's number.
  db: is.Whole
  ## The usual number of connections.
  poolsize: is.Whole
  ## The fewest idle connections.
  minidleconns: is.Whole
  ## The most connections.
  maxactiveconns: is.Whole
  ## How long connecting may take.
  dialtimeout: is.Time
  ## How long a read may take.
  readtimeout: is.Time
  ## How long a write may take.
  writetimeout: is.Time
}

Addresses = {
  ## The addresses that are let through.
  sourcerange: is.Ranges
}

WhiteList = Addresses & {
  ## Takes the client's address from `X-Forwarded-For`.
  ipstrategy: is.switch(IpStrategy)
}

AllowList = {
  ## The status that others get. Since Traefik 3.
  rejectstatuscode: is.Whole
} & WhiteList

Passwords = {
  ## The users, each with the hash of a password.
  users: is.Texts
  ## The path of a file with more.
  usersfile: is.Text
  ## The realm's name.
  realm: is.Text
  ## A header in which to pass on the user's name.
  headerfield: is.Text
  ## Whether to keep `Authorization` from the service.
  removeheader: is.Flag
}

ForwardAuth = {
  ## The URL to ask.
  address: is.Text
  ## How to connect to it with TLS.
  tls: AuthTls?
  ## Whether to pass on the client's `X-Forwarded-…` headers.
  trustforwardheader: is.Flag
  ## The only headers to send to it.
  authrequestheaders: is.Texts
  ## The headers of its answer to put on the request.
  authresponseheaders: is.Texts
  ## The same, as a regular expression.
  authresponseheadersregex: is.Text
  ## The most bytes of its answer.
  maxresponsebodysize: is.Whole
  ## The cookies of its answer to give the client. Since Traefik 3.
  addauthcookiestoresponse: is.Texts
  ## The header that holds the user's name. Since Traefik 3.
  headerfield: is.Text
  ## Whether to send it the request's body. Since Traefik 3.
  forwardbody: is.Flag
  ## The most bytes of that body. Since Traefik 3.
  maxbodysize: is.Whole
  ## Whether to leave its `Location` header as it is. Since Traefik 3.
  preservelocationheader: is.Flag
  ## Whether to ask it with the request's own method. Since Traefik 3.
  preserverequestmethod: is.Flag
  ## Where to send the client on a 401. Since Traefik 3.
  authsigninurl: is.Text
}

RateLimit = {
  ## The requests that one source may make in a period.
  average: is.Whole
  ## That period.
  period: is.Time
  ## The most requests at one moment.
  burst: is.Whole
  ## How sources are told apart.
  sourcecriterion: Source?
  ## Where several Traefiks share the counts. Since Traefik 3.
  redis: Redis?
}

InFlight = {
  ## The most at a time from one source.
  amount: is.Whole
}

InFlightRequests = {
  ## How sources are told apart.
  sourcecriterion: Source?
} & InFlight

let Issuer = {
  ## Whether to pass on CN.
  commonname: is.Flag
  ## Whether to pass on C.
  country: is.Flag
  ## Whether to pass on DC.
  domaincomponent: is.Flag
  ## Whether to pass on L.
  locality: is.Flag
  ## Whether to pass on O.
  organization: is.Flag
  ## Whether to pass on ST.
  province: is.Flag
  ## Whether to pass on SN.
  serialnumber: is.Flag
}

let Subject = {
  ## Whether to pass on OU.
  organizationalunit: is.Flag
} & Issuer

let Details = {
  ## Whether to pass on when it ends.
  notafter: is.Flag
  ## Whether to pass on when it starts.
  notbefore: is.Flag
  ## Whether to pass on its other names.
  sans: is.Flag
  ## Whether to pass on its serial number.
  serialnumber: is.Flag
  ## Parts of its subject.
  subject: Subject?
  ## Parts of its issuer.
  issuer: Issuer?
}

ClientCertificate = {
  ## Whether to pass on the whole certificate.
  pem: is.Flag
  ## The details to pass on.
  info: Details?
}

EncodedCharacters = {
  ## Whether to allow `%2F`.
  allowencodedslash: is.Flag
  ## Whether to allow `%5C`.
  allowencodedbackslash: is.Flag
  ## Whether to allow `%00`.
  allowencodednullcharacter: is.Flag
  ## Whether to allow `%3B`.
  allowencodedsemicolon: is.Flag
  ## Whether to allow `%25`.
  allowencodedpercent: is.Flag
  ## Whether to allow `%3F`.
  allowencodedquestionmark: is.Flag
  ## Whether to allow `%23`.
  allowencodedhash: is.Flag
}
