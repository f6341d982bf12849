// Only the browser knows its fonts, so it is the one to say whether the document will print right.
document.fonts.ready.then(() => {
  const pen = document.createElement("canvas").getContext("2d");
  pen.font = "400px sans-serif"; // the names' family in print.css
  const size = (text) => {
    const box = pen.measureText(text);
    const width = box.actualBoundingBoxLeft + box.actualBoundingBoxRight;
    const height = box.actualBoundingBoxAscent + box.actualBoundingBoxDescent;
    return { ink: `${Math.round(width)} ${Math.round(height)}`, advance: box.width };
  };
  // No font has these code points, so they measure the box that stands for a missing glyph.
  const boxes = ["\u0378", "\u{3FFFD}"].map(size);
  const isBox = ({ ink, advance }) =>
    boxes.some((box) => box.ink === ink && [0, box.advance].includes(advance)); // a mark has none
  const invisible = /[\s\p{Default_Ignorable_Code_Point}]/u;
  const code = (letter) => "U+" + letter.codePointAt(0).toString(16).toUpperCase().padStart(4, "0");

  const faults = new Set();
  for (const name of document.querySelectorAll("bdi")) {
    const letters = [...new Set(name.textContent)];
    const missing = letters.filter((x) => !invisible.test(x) && isBox(size(x)));
    if (!missing.length) continue;
    const codes = missing.map(code).join(" ");
    faults.add(
      `This computer has no font for ${codes} in the name \u2068${name.textContent}\u2069. ` +
        "Install one, such as Noto, and restart the browser.",
    );
    const note = document.createElement("span");
    note.className = "unprintable";
    note.textContent = `No font for ${codes}. Write the name by hand.`;
    name.after(note);
  }
  if ([...document.querySelectorAll(".page")].some(overflows)) {
    faults.add("A question does not fit its page. Choose a lower level, or a smaller minimum font size.");
  }
  const report = document.getElementById("check");
  report.textContent = [...faults].join("\n") || "Every name has its fonts, and every page fits.";
  report.className = faults.size ? "warning" : "passed";

  function overflows(page) {
    const bottom = page.getBoundingClientRect().bottom - parseFloat(getComputedStyle(page).paddingBottom);
    return page.lastElementChild.getBoundingClientRect().bottom > bottom + 1;
  }
});
