// Figures at full size, and the hands that the report holds. #hand=N opens one in its place.

for (const button of document.querySelectorAll(".enlarge")) {
  button.addEventListener("click", () => {
    fill("#full-size div", button.firstElementChild.cloneNode());
    find("#full-size").showModal();
  });
}

function showReportOrHand() {
  const template = document.getElementById(`hand-${parseInt(address().get("hand"), 10)}`);
  const wasHidden = find("#report").hidden;
  find("#report").hidden = Boolean(template);
  fill("#hand-view", ...(template ? [template.content.cloneNode(true)] : []));
  if (template) {
    openHand();
    scrollTo(0, 0);
  } else if (wasHidden) {
    (document.getElementById(location.hash.slice(1)) ?? find("#hands")).scrollIntoView();
  }
}

addEventListener("hashchange", showReportOrHand);
showReportOrHand();
