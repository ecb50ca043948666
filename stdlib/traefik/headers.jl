# The `headers` middleware.

let is = import "values.jl"

{
  ## Headers to set on the request. An empty value removes one.
  customrequestheaders: is.Pairs
  ## Headers to set on the response. An empty value removes one.
  customresponseheaders: is.Pairs
  ## Whether other origins may send credentials.
  accesscontrolallowcredentials: is.Flag
  ## The headers that they may send.
  accesscontrolallowheaders: is.Texts
  ## The methods that they may use.
  accesscontrolallowmethods: is.Texts
  ## The origins that are allowed.
  accesscontrolalloworiginlist: is.Texts
  ## The same, as regular expressions.
  accesscontrolalloworiginlistregex: is.Texts
  ## The response's headers that they may read.
  accesscontrolexposeheaders: is.Texts
  ## The seconds for which a preflight answer holds.
  accesscontrolmaxage: is.Whole
  ## Whether to add `Origin` to `Vary`.
  addvaryheader: is.Flag
  ## The only hosts that requests may name.
  allowedhosts: is.Texts
  ## Headers in which a proxy may give the host.
  hostsproxyheaders: is.Texts
  ## Headers by which a proxy says that a request was HTTPS.
  sslproxyheaders: is.Pairs
  ## The `max-age` of `Strict-Transport-Security`.
  stsseconds: is.Whole
  ## Whether that covers subdomains.
  stsincludesubdomains: is.Flag
  ## Whether it has `preload`.
  stspreload: is.Flag
  ## Whether it is sent over plain HTTP too.
  forcestsheader: is.Flag
  ## Whether to send `X-Frame-Options: DENY`.
  framedeny: is.Flag
  ## Another value for that header.
  customframeoptionsvalue: is.Text
  ## Whether to send `X-Content-Type-Options: nosniff`.
  contenttypenosniff: is.Flag
  ## Whether to send `X-XSS-Protection`.
  browserxssfilter: is.Flag
  ## Another value for that header.
  custombrowserxssvalue: is.Text
  ## The `Content-Security-Policy`.
  contentsecuritypolicy: is.Text
  ## A policy that is only reported on. Since Traefik 3.
  contentsecuritypolicyreportonly: is.Text
  ## The `Public-Key-Pins`.
  publickey: is.Text
  ## The `Referrer-Policy`.
  referrerpolicy: is.Text
  ## The `Permissions-Policy`.
  permissionspolicy: is.Text
  ## Whether to turn off the settings for hosts, HTTPS and STS.
  isdevelopment: is.Flag
  ## The `Feature-Policy`. Deprecated in Traefik 3.
  featurepolicy: is.Text
  ## Whether to redirect to HTTPS. Deprecated in Traefik 3.
  sslredirect: is.Flag
  ## Whether that redirect is temporary. Deprecated in Traefik 3.
  ssltemporaryredirect: is.Flag
  ## The host to redirect to. Deprecated in Traefik 3.
  sslhost: is.Text
  ## Whether HTTPS requests go to that host too. Deprecated in Traefik 3.
  sslforcehost: is.Flag
}
