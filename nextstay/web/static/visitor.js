// Lets the list follow the form without a reload. The server renders it either way.
const form = document.getElementById("wishes");
let pending, typing;

async function follow() {
  if (!form.checkValidity()) return;
  const address = `${form.action}?${new URLSearchParams(new FormData(form))}`;
  pending?.abort();
  const { signal } = (pending = new AbortController());
  let page;
  try {
    const reply = await fetch(address, { signal });
    if (!reply.ok) return location.assign(address);
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return signal.aborted || location.assign(address);
  }
  const focused = document.activeElement;
  for (const part of document.querySelectorAll("[data-follows]")) {
    part.replaceChildren(...page.getElementById(part.id).childNodes);
  }
  if (!focused.isConnected) {
    // The control was replaced: keep a keyboard's place at its successor.
    const successor = [...form.elements].find((field) => field.name === focused.name && field.value === focused.value);
    (successor ?? form.elements.find).focus({ preventScroll: true });
  }
  history.replaceState(null, "", address);
}

// Ticks in the list belong to the form but lie outside it, so the document listens.
document.addEventListener("input", ({ target }) => {
  if (target.form !== form) return;
  clearTimeout(typing);
  const isHalfTyped = target.list && target.value && ![...target.list.options].some((known) => known.value === target.value);
  if (!isHalfTyped) typing = setTimeout(follow, target.type === "checkbox" ? 0 : 250);
});
form.elements.destination.addEventListener("change", follow);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  follow();
});
