// Scrolls a table both ways, and lists what a reader would find wrong with its headings.
(box) => {
  const faults = new Set();
  const headings = [...box.querySelectorAll("thead th")].filter((cell) => cell.textContent.trim());
  const lines = (cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell.firstElementChild ?? cell);
    return [...range.getClientRects()].filter((line) => line.width);
  };
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  box.scrollIntoView();
  for (let x = 0; x < box.scrollWidth; x += 37) {
    box.scrollLeft = x;
    headings.forEach((first, place) => {
      for (const second of headings.slice(place + 1)) {
        if (lines(first).some((a) => lines(second).some((b) => meet(a, b))))
          faults.add(`“${first.textContent}” prints over “${second.textContent}”`);
      }
    });
  }
  box.querySelector("tbody tr:last-child").scrollIntoView({ block: "nearest" });
  const head = box.querySelector("thead").getBoundingClientRect();
  if (head.top < Math.max(0, box.getBoundingClientRect().top) - 1) faults.add("the headings leave the screen");
  return [...faults];
}
