//! HCL's functions whose results the files do not decide.

use jobc::{Compiler, MemoryLoader};

use crate::binary::Folder;

const JOB: &str = r#"
job "shop" {
  meta { run = uuidv4() }
  dynamic "group" {
    for_each = ["a", "b"]
    labels   = [group.value]
    content {
      task "app" {
        driver = "docker"
        config {
          image = "shop:1"
          args  = [bcrypt("word", 4)]
        }
        env { ID = uuidv4() }
      }
    }
  }
}
"#;

#[test]
fn the_command_computes_each_call_anew() {
    let built = Folder::new().with("shop.hcl", JOB).run("build shop.hcl").out;
    let job = &serde_json::from_str::<serde_json::Value>(&built).unwrap()["Job"];
    let [first, second] = [0, 1].map(|index| &job["TaskGroups"][index]["Tasks"][0]);
    assert_ne!(first["Env"]["ID"], second["Env"]["ID"]);
    assert_eq!(job["Meta"]["run"].as_str().unwrap().split('-').nth(2).unwrap()[..1], *"4");
    assert!(bcrypt::verify("word", first["Config"]["args"][0].as_str().unwrap()).unwrap());
}

#[test]
fn diff_reports_what_is_known() {
    let folder =
        Folder::new().with("old.hcl", JOB).with("new.hcl", JOB.replace("shop:1", "shop:2"));
    let changed = folder.run("diff old.hcl new.hcl");
    assert!(changed.out.contains(r#"config.image: "shop:1" -> "shop:2""#), "{}", changed.out);
    assert!(!changed.out.contains("unknown") && changed.errors.contains("unknown-value"));
    assert_eq!(folder.run("diff old.hcl old.hcl --exit-code").status, 0);
}

#[test]
fn the_library_is_pure_unless_its_caller_computes_them() {
    let files = MemoryLoader::new().with("shop.hcl", JOB).with("shop.jl", r#"import "shop.hcl""#);
    let pure = Compiler::with_loader(files);
    assert_eq!(pure.build("shop.hcl").diagnostics[0].rule, "unknown-value");
    assert!(pure.build("shop.hcl").value.is_none());

    let given = pure.impure_functions(|name, _| Ok(format!("from {name}")));
    assert!(given.build("shop.hcl").value.unwrap()[0].json.as_str().contains("from bcrypt"));
    assert_eq!(given.build("shop.jl").diagnostics[0].rule, "function-failed");
}

#[test]
fn a_build_needs_every_file() {
    let job = JOB.replace("run = uuidv4()", r#"key = file("absent.key")"#);
    let folder = Folder::new().with("shop.hcl", &job);
    assert_eq!(folder.run("check shop.hcl --allow-missing-files").status, 0);
    folder.run("build shop.hcl --allow-missing-files").fails(1, "cannot read");
}
