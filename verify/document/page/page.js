const boxes = [...document.querySelectorAll("nav input")];

function filter() {
  const shown = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
  for (const section of document.querySelectorAll("section")) {
    const signs = [...section.querySelectorAll("button")];
    signs.forEach((sign) => sign.classList.toggle("muted", !shown.has(sign.dataset.status)));
    section.hidden = shown.size < boxes.length && !signs.some((sign) => shown.has(sign.dataset.status));
  }
}

document.addEventListener("change", filter);
document.addEventListener("click", (event) => {
  const sign = event.target.closest("button.sign");
  if (sign) {
    const details = sign.nextElementSibling.nextElementSibling;
    details.hidden = !details.hidden;
    sign.setAttribute("aria-expanded", !details.hidden);
  }
  const finding = event.target.closest("#findings a");
  if (finding) document.querySelector(finding.hash)?.removeAttribute("hidden");
});
filter();
