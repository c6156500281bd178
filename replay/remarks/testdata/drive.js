// Uses the diff page as a person would, and leaves what it saw in #seen as JSON.
(() => {
  const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
  const look = () => ({
    functions: texts(".function h3"),
    callees: texts(".row .cell:first-child .callee"),
    roots: texts("#roots button"),
    points: document.querySelectorAll("#plot circle").length,
  });
  const type = text => {
    const filter = document.getElementById("filter");
    filter.value = text;
    filter.dispatchEvent(new Event("input"));
  };
  const seen = {opened: look()};
  const [left, right] = [...document.querySelector("#trees .row").children].map(cell => cell.getBoundingClientRect());
  seen.sideBySide = left.top === right.top && left.width > 0 && left.right <= right.left + 1;

  type("VECTOR<int");
  seen.filtered = look();
  type("");
  document.getElementById("unchanged").click();
  seen.unchanged = look();
  document.querySelector(".cell .note button").click();
  seen.cause = texts(".target .cell:first-child .callee")[0];
  document.querySelector("#plot circle").dispatchEvent(new Event("click"));
  seen.point = texts(".target .cell:first-child .callee")[0];

  seen.heading = texts("h1")[0];
  seen.injected = Boolean(window.injected) || document.querySelectorAll("img, h1 i").length > 0;
  const report = document.createElement("pre");
  report.id = "seen";
  report.textContent = JSON.stringify(seen);
  document.body.append(report);
})();
