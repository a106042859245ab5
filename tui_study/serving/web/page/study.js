// Who the visitor is, and which part of the page they see.

import { Connection, randomLetters } from "./connection.js";
import { byId, screenDisplay, textDisplay } from "./displays.js";

function parameter(name) {
  const given = [...new URLSearchParams(location.search)];
  return given.find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1].trim();
}

const plain = parameter("plain") !== undefined;
const { idParameter } = document.body.dataset;
const recruitmentId = idParameter ? parameter(idParameter) : undefined;
const storageKey = `tui-study ${location.pathname} ${recruitmentId?.toLowerCase()}`;
let code = new URLSearchParams(`code=${location.hash.slice(1)}`).get("code") || parameter("code");
let secret = recall();

// A browser may forbid storage. The code in the address still survives a refresh.
function recall() {
  try {
    return localStorage.getItem(storageKey);
  } catch {
    return null;
  }
}

function remember() {
  try {
    localStorage.setItem(storageKey, secret);
  } catch {}
}

// The address becomes a link that resumes, in which nothing personal reaches a server.
function setCode(value) {
  code = value;
  const url = new URL(location.href);
  if (code) [url.search, url.hash] = [plain ? "plain=1" : "", code];
  history.replaceState(null, "", url);
  if (plain) url.searchParams.delete("plain");
  else url.searchParams.set("plain", "1");
  byId("other-version").href = url;
}

function show(part, notice = "") {
  for (const each of [byId("ask"), byId("enrol"), byId("resume"), display.box]) {
    each.hidden = each !== part;
  }
  byId("notice").textContent = notice;
  document.body.classList.remove("waiting");
  if (part === display.box) display.focus();
  else (part?.querySelector("input, button") ?? part)?.focus();
}

function showCompletion({ code, url }) {
  byId("completion").hidden = !code;
  byId("completion-code").value = code ?? "";
  byId("copy").textContent = "Copy";
  const link = byId("return");
  link.hidden = !url;
  link.href = url ?? "";
  link.textContent = url ? `Finish at ${link.hostname}` : "";
}

function connect() {
  show(null, "Connecting…");
  connection.open();
}

const type = (text) => connection.type(text);
const display = await (plain ? textDisplay : screenDisplay)(type);
const connection = new Connection(
  () => (code ? { code, plain } : { recruit: { id: recruitmentId, secret }, plain }),
  {
    bytes: display.write,
    code: setCode,
    admitted() {
      display.reset();
      show(display.box);
    },
    completion: showCompletion,
    wait(why) {
      byId("notice").textContent = `${why} Trying again by itself…`;
      document.body.classList.add("waiting");
    },
    end: (words) => show(byId("resume"), words.trim()),
    refused(words) {
      showCompletion({});
      show(code ? byId("ask") : null, words);
    },
  },
);

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  const typed = byId("code").value.split("#").pop().trim(); // a whole link will do
  if (!typed) return;
  setCode(typed);
  connect();
};
byId("begin").onclick = () => {
  secret = recall() ?? randomLetters(32); // another tab may have begun meanwhile
  remember();
  connect();
};
byId("resume").onclick = connect;
byId("copy").onclick = () => {
  byId("completion-code").select();
  // navigator.clipboard exists only over HTTPS.
  if (document.execCommand("copy")) byId("copy").textContent = "Copied";
};
if (plain) byId("other-version").textContent = "Version with pictures";
addEventListener("hashchange", () => location.reload());
addEventListener("pagehide", () => connection.close());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

setCode(code);
if (code || (recruitmentId && secret)) connect();
else if (recruitmentId) show(byId("enrol"));
else show(byId("ask"), idParameter && `This link has no ${idParameter} and no code.`);
