//! HCL's functions whose results the files do not decide, as Nomad computes them.

/// Go's bcrypt refuses a longer text, where others cut it short.
const LONGEST_PASSWORD: usize = 72;

pub fn compute(function: &str, arguments: &[&str]) -> Result<String, String> {
    match (function, arguments) {
        ("uuidv4", []) => Ok(uuid::Builder::from_random_bytes(random()?).into_uuid().to_string()),
        ("bcrypt", [text, _]) if text.len() > LONGEST_PASSWORD => {
            Err(format!("the text is longer than {LONGEST_PASSWORD} bytes"))
        }
        ("bcrypt", [text, cost]) => {
            let cost = cost.parse().map_err(|_| "the cost is not a whole number")?;
            let hash =
                bcrypt::hash_with_salt(text, cost, random()?).map_err(|it| it.to_string())?;
            Ok(hash.format_for_version(bcrypt::Version::TwoA))
        }
        ("pathexpand", ["~"]) => std::env::home_dir()
            .and_then(|home| home.into_os_string().into_string().ok())
            .ok_or_else(|| "there is no home folder; set HOME".to_owned()),
        _ => Err("the command does not have it".to_owned()),
    }
}

fn random() -> Result<[u8; 16], String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| format!("there is no source of randomness: {error}"))?;
    Ok(bytes)
}
