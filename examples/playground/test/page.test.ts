// Drives the built page in headless Chromium. JOBC names the command that it must agree with, and
// CHROMIUM the browser if that is not `chromium` on PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, afterEach, test } from "node:test";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";

import { context } from "esbuild";
import { type BrowserContext, chromium } from "playwright-core";

/** A path is from the folder in which npm was called. */
function program(name: string): string {
  if (name.includes("/")) return resolve(process.env.INIT_CWD ?? "", name);
  return execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
}

const jobc = program(process.env.JOBC ?? "jobc");
const dist = join(import.meta.dirname, "../dist");
const folder = mkdtempSync(join(tmpdir(), "jobc-playground-"));
const server = await context({});
const origin = `http://127.0.0.1:${(await server.serve({ servedir: dist, host: "127.0.0.1", port: 0 })).port}`;
const browser = await chromium.launch({ executablePath: program(process.env.CHROMIUM ?? "chromium"), args: ["--disable-gpu"] });
const ownFiles = ["", ...readdirSync(dist)].map((name) => `${origin}/${name}`);
const faults: string[] = [];

async function newProfile(): Promise<BrowserContext> {
  const made = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
  made.setDefaultTimeout(120_000);
  made.on("weberror", (error) => faults.push(String(error.error())));
  made.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  made.on("request", (request) => {
    const isOwnFile = ownFiles.includes(request.url().replace(/#.*/, ""));
    if (!isOwnFile || request.method() !== "GET") faults.push(`a request for ${request.url()}`);
  });
  return made;
}

/** A busy machine can outlast the page's long timers: the worker's deadline, and a button's "Link copied". */
function stretchTimers(): void {
  const usual = window.setTimeout;
  const patient = (act: TimerHandler, delay = 0, ...rest: unknown[]) => usual(act, delay < 2000 ? delay : 600_000, ...rest);
  Object.assign(window, { setTimeout: patient });
}

const profile = await newProfile();
await profile.addInitScript(stretchTimers);

// One page serves the tests in turn, since each load compiles the module anew.
let page = await profile.newPage();
await page.goto(origin);

afterEach(() => assert.deepEqual(faults.splice(0), []));
after(async () => {
  await Promise.all([browser.close(), server.dispose()]);
  rmSync(folder, { recursive: true });
});

const settled = () => page.waitForSelector("main[aria-busy=false]");

async function texts(selector: string): Promise<string[]> {
  await settled();
  return page.locator(selector).allTextContents();
}

async function paste(text: string): Promise<void> {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByRole("textbox", { name: "Source" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

/** CodeMirror draws only the lines in sight, so the text is copied out. */
async function source(): Promise<string> {
  await page.getByRole("textbox", { name: "Source" }).press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Pastes a text, and leaves the cursor at its `$0`. */
async function pasteAround(text: string): Promise<void> {
  await paste(text.replace("$0", ""));
  await moveLeft(text.length - text.indexOf("$0") - 2);
}

async function moveLeft(characters: number): Promise<void> {
  for (let left = characters; left > 0; left--) await page.keyboard.press("ArrowLeft");
}

async function accept(name: RegExp): Promise<void> {
  await page.getByRole("option", { name, selected: true }).waitFor();
  // CodeMirror takes no Enter in the first moment of a list.
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
}

async function explanation(): Promise<string> {
  await settled();
  await page.keyboard.press("ControlOrMeta+i");
  return (await page.locator(".cm-tooltip-hover .about").textContent()) ?? "";
}

async function fixAll(): Promise<void> {
  while ((await texts("#problems .fix")).length) await page.locator("#problems .fix").first().click();
}

async function visit(fragment: string): Promise<void> {
  await page.evaluate((fragment) => (location.hash = fragment), fragment);
}

function command(file: string, text: string, ...words: string[]): string {
  writeFileSync(join(folder, file), text);
  return execFileSync(jobc, [...words, file], { cwd: folder, encoding: "utf8" });
}

const JOB = 'job.a.group.b.task.c = { driver = "docker", config.image = "a:1" }\n';

test("the page is under 3 MB compressed", (run) => {
  const size = readdirSync(dist).reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0);
  run.diagnostic(`${size} bytes with gzip`);
  assert.ok(size < 3_000_000);
});

test("the JSON of each example is the command's", async () => {
  const names = await texts("#example option:not([hidden])");
  assert.ok(names.length >= 8);
  for (const name of names) {
    await page.getByLabel("Example").selectOption(name);
    if (name.includes("mistakes")) await fixAll();
    assert.deepEqual(await texts("#problems li"), [], name);
    const [jobs, shown, [file = ""]] = [await texts("article h2"), await texts("article pre"), await texts("#file")];
    const text = await source();
    assert.ok(jobs.length > 0, name);
    assert.deepEqual(shown, jobs.map((job) => command(file, text, "build", "--job", job).trimEnd()), name);
  }
});

test("pasted HCL is mended, imported, and opened again from its link", async () => {
  const hcl = `variable "tag" { default = "1" }
job "cache" {
  group "redis" {
    task "redis" {
      driver = "docker"
      config { image = "redis:\${var.tag}" }
      /* é😀 */ resources { memroy = 256 }
    }
  }
}
`;
  const mended = hcl.replace("memroy", "memory");
  await paste(hcl);
  assert.match((await texts("#problems li")).join(), /memroy.*unknown-field/);
  assert.deepEqual(await texts(".cm-lintRange-error"), ["memroy"]);
  await page.getByRole("button", { name: "Change to memory" }).click();
  assert.deepEqual(await texts("#status"), ["No problems"]);
  assert.equal(await source(), mended);

  await page.getByLabel("Import as .jl").check();
  const imported = command("job.nomad.hcl", mended, "import");
  assert.deepEqual(await texts("article pre"), [imported]);
  await page.getByRole("button", { name: "Edit this" }).click();
  await page.getByLabel("var.tag").fill("7.4");
  await page.getByLabel("Nomad version").selectOption("1.9");
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByText("Link copied").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await page.close();
  page = await profile.newPage();
  await page.goto(link);
  const built = command("job.jl", imported, "build", "--var", "tag=7.4", "--nomad", "1.9");
  assert.deepEqual(await texts("article pre"), [built.trimEnd()]);
  assert.equal(await source(), imported);
  assert.equal(await page.getByLabel("Nomad version").inputValue(), "1.9");
});

test("the version of Nomad decides what a job may hold", async () => {
  await paste(`${JOB}job.a.ui.description = "A job."`);
  await page.getByLabel("Nomad version").selectOption("1.7");
  assert.match((await texts("#problems li")).join(), /Nomad 1\.8/);
  await page.getByLabel("Nomad version").selectOption("Default");
  assert.deepEqual(await texts("#problems li"), []);
});

test("templates are rendered with the sample", async () => {
  await page.getByLabel("Example").selectOption("Database");
  await page.getByLabel("Templates").check();
  assert.match((await texts("article pre")).join(), /POSTGRES_PASSWORD="hunter2"/);
  await page.getByLabel("What the cluster holds").fill("");
  assert.match((await texts("#notes")).join(), /the sample lacks/);
  await page.getByLabel("JSON", { exact: true }).check();
});

test("completion and hover work by keyboard, after text that is not ASCII", async () => {
  await paste(`# é😀\n${JOB}job.a.`);
  await page.keyboard.type("prior");
  await accept(/^priority/);
  await page.keyboard.insertText(" = 70");
  assert.match((await texts("article pre")).join(), /"Priority": 70/);
  await moveLeft(7);
  assert.match(await explanation(), /^priority: \(Int .*placed first.*priority = 70$/);
  await page.keyboard.press("Tab");
  await page.locator(".cm-focused").waitFor({ state: "detached" });
});

test("completion works inside strings", async () => {
  const job = `${JOB}job.a.group.b.network.port.http = {}\njob.a.group.b.task.c.`;
  for (const [around, typed, name, whole] of [
    ['env.A = "${$0}"', "NOMAD_PORT_h", /^NOMAD_PORT_http/, "NOMAD_PORT_http"],
    ["template.t.data = '{{ $0 }}'", "nomadVarEx", /^nomadVarExists/, "nomadVarExists"],
    [`template.t.data = '{{ range service "db" }}{{ $0 }}'`, ".Addr", /^Address/, ".Address"],
  ] as const) {
    await pasteAround(job + around);
    await page.keyboard.type(typed);
    await accept(name);
    assert.equal(await source(), job + around.replace("$0", whole));
  }
});

test("hover explains HCL, and shows a template rendered", async () => {
  await pasteAround('job "a" { prio$0rity = 70 }');
  assert.match(await explanation(), /^priority: \(Int .*placed first.*priority = 70$/);
  await pasteAround(`${JOB}job.a.group.b.task.c.template.t.data = '{{ "ab" | toUpper }} is lo$0ud'`);
  assert.match(await explanation(), /t renders as\n'''\nAB is loud\n/);
});

test("a runaway or deeply nested program gives an error, and the next one runs", async () => {
  for (const [program, error] of [
    ["let f = fn(n) => f(n + 1) + 1\nf(0)", /calls/],
    ["let f = fn(n) => if n == 0 then 1 else f(n - 1) + f(n - 1)\nf(60)", /takes more than/],
    ["[".repeat(5000), /nest/],
    [`0${" + 1".repeat(9000)}`, /nests too deeply/],
  ] as const) {
    await paste(program);
    assert.match((await texts("#problems li, #notes p")).join(), error);
  }
  await paste("6 * 7");
  assert.deepEqual(await texts("article pre"), ["42"]);
});

test("a worker that does not answer in time is replaced", async () => {
  const slow = await (await newProfile()).newPage();
  await slow.clock.install();
  await slow.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }), { times: 1 });
  await Promise.all([slow.waitForEvent("worker"), slow.goto(origin)]);
  await slow.clock.runFor(10_000);
  await slow.getByText("takes more than 10 seconds").waitFor();
  await slow.evaluate(stretchTimers);
  await slow.getByLabel("Example").selectOption("System job");
  await slow.getByText("No problems").waitFor();
  await slow.context().close();
});

test("a link's text stays text, and a link holds no Secret", async () => {
  const markup = "<img id=markup src=x>";
  const text = `## ${markup}\nvar.a: String\nvar.key: Secret ?= "k"\n${JOB}job.a.meta.a = var.a\nif true { warn "${markup}" }`;
  await visit(deflateSync(JSON.stringify({ text, inputs: { a: markup }, nomad: markup })).toString("base64url"));
  await page.getByLabel("var.key").fill("hunter2");
  assert.ok((await texts("#problems li")).join().includes(markup));
  assert.ok((await texts("article pre")).join().includes(markup));
  assert.equal(await page.locator("#markup").count(), 0);

  await page.locator("#share").click();
  await page.waitForURL(/#./);
  const shared = JSON.parse(inflateSync(Buffer.from(new URL(page.url()).hash.slice(1), "base64url")).toString());
  assert.deepEqual(shared, { text, inputs: { a: markup }, nomad: "", sample: "" });
});

test("a link that is broken or too large is refused, and the text stays", async () => {
  const packed = (json: unknown) => deflateSync(JSON.stringify(json)).toString("base64url");
  for (const fragment of [packed({ text: JOB }).slice(0, 20), packed({ text: " ".repeat(2 << 20) }), packed(null)]) {
    await paste("1 + 1");
    await page.getByRole("alert").waitFor({ state: "hidden" });
    await visit(fragment);
    await page.getByRole("alert").waitFor();
    assert.equal(await source(), "1 + 1");
  }
});

test("a narrow screen needs no scrolling sideways", async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByLabel("Example").selectOption("HCL with mistakes");
  await settled();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.ok(await page.locator(".cm-scroller").evaluate((it) => it.scrollWidth <= it.clientWidth));
});
