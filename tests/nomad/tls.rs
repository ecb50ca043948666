//! jobc takes the certificates that Nomad's own command takes, and no others. `openssl` makes them.

use std::process::Command;

use crate::binary::{Folder, Run};
use crate::server::Server;

/// `key NAME KIND`, then `sign NAME ISSUER EXTENSIONS [FLAG…]`, where an issuer may be the name itself.
const FUNCTIONS: &str = r#"
set -e
HOST='subjectAltName=IP:127.0.0.1,DNS:server.global.nomad\n'
CA='basicConstraints=critical,CA:TRUE\n'
key() { openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:$2 -out $1.key; }
sign() {
  name=$1; printf "$3" > extensions
  if [ $1 = $2 ]; then flags="-signkey $1.key"; else flags="-CA $2.pem -CAkey $2.key"; fi
  if [ -n "$3" ]; then flags="$flags -extfile extensions"; fi
  shift 3
  openssl req -new -key $name.key -subj /CN=$name |
    openssl x509 -req -set_serial 1 -days 2 $flags "$@" -out $name.pem
}
"#;

/// The names by which the test server knows the files.
const RENAMING: &str = "
cp ca.pem nomad-agent-ca.pem
cp server.pem global-server-nomad.pem; cp server.key global-server-nomad-key.pem
cp cli.pem global-cli-nomad.pem; cp cli.key global-cli-nomad-key.pem
";

const SELF_SIGNED: &str =
    "for name in ca cli; do cp server.pem $name.pem; cp server.key $name.key; done";

/// A server with the `ca`, `server` and `cli` that a script makes.
fn server_with(script: &str) -> Server {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("{FUNCTIONS}{script}{RENAMING}");
    let made = Run::of(Command::new("sh").args(["-c", &script]).current_dir(folder.path()));
    assert_eq!(made.status, 0, "{}", made.errors);
    Server::start_with_certificates(folder)
}

/// Nomad's command connects exactly if jobc ends in status 0. The values may name the script's files.
#[track_caller]
fn expect(server: &Server, variables: &[(&str, &str)], status: i32, words: &str) {
    let run = |mut command: Command, arguments: &[&str]| {
        Run::of(
            command.args(arguments).envs(variables.iter().copied()).current_dir(server.folder()),
        )
    };
    let nomad = run(server.nomad(), &["namespace", "list"]);
    assert_eq!(nomad.status == 0, status == 0, "{}", nomad.errors);
    let job = "job.a.group.g.task.t = { driver = \"docker\", config.image = \"a:1\" }";
    let folder = Folder::new().with("a.jl", job);
    let jobc =
        run(server.jobc(), &["run", "--detach", folder.path().join("a.jl").to_str().unwrap()]);
    assert!(jobc.status == status && jobc.printed().contains(words), "{}", jobc.printed());
}

#[test]
fn a_self_signed_certificate_is_its_own_authority() {
    let server = server_with(&format!(
        r#"key server P-256; sign server server "$HOST$CA"; mv server.pem twin.pem
        key server P-256; sign server server "$HOST$CA"; {SELF_SIGNED}"#
    ));
    expect(&server, &[], 0, "");
    expect(&server, &[("NOMAD_CACERT", "twin.pem")], 4, "set NOMAD_CACERT");
    expect(&server, &[("NOMAD_TLS_SERVER_NAME", "other")], 4, "127.0.0.1, server.global.nomad");
}

#[test]
fn a_trusted_certificate_must_still_be_current_and_for_servers() {
    for (signing, words) in [
        (r#""$HOST$CA" -days 0; sleep 2"#, "has expired"),
        (r#""$HOST${CA}extendedKeyUsage=clientAuth""#, "is not for servers"),
    ] {
        let server = server_with(&format!(
            r#"key server P-256; sign server server {signing}
            key cli P-256; sign cli cli "$CA"; cat server.pem cli.pem > ca.pem"#
        ));
        expect(&server, &[], 4, words);
        expect(&server, &[("NOMAD_SKIP_VERIFY", "true")], 0, "");
    }
}

#[test]
fn every_curve_goes_with_every_hash_and_a_client_may_have_version_1() {
    // The chain is ca, a, b, c, d, server: each link has another curve and hash.
    let server = server_with(
        r#"key ca P-521; sign ca ca "$CA"; mv ca.pem twin.pem
        key ca P-521; sign ca ca "$CA"
        key a P-256; sign a ca "$CA" -sha256
        key b P-384; sign b a "$CA" -sha512
        key c P-521; sign c b "$CA" -sha512
        key d P-521; sign d c "$CA" -sha384
        key server P-521; sign server d "$HOST" -sha512; cat d.pem c.pem b.pem a.pem >> server.pem
        key cli P-521; sign cli ca ""; openssl ec -in cli.key -out sec1.key
        key koblitz secp256k1"#,
    );
    expect(&server, &[], 0, "");
    expect(&server, &[("NOMAD_CLIENT_KEY", "sec1.key")], 0, "");
    expect(&server, &[("NOMAD_CACERT", "twin.pem")], 4, "a signature that does not verify");
    expect(&server, &[("NOMAD_CLIENT_KEY", "c.key")], 2, "is not the key of the certificate");
    expect(&server, &[("NOMAD_CLIENT_KEY", "koblitz.key")], 2, "it takes RSA of 2048");
}
