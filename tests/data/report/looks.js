// Unfolds all that is shown, and tells how it looks. Chromium's narrowest window is wider than a
// phone, so a narrow page is held to 390 pixels here.

async function probe() {
  const width = innerWidth < 760 ? 390 : document.documentElement.clientWidth;
  document.body.style.width = `${width}px`;
  for (let depth = 0; depth < 3; depth++) {
    all('details').forEach((details) => details.setAttribute('open', ''));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const scrolls = (element) =>
    element !== null && (getComputedStyle(element).overflowX === 'auto' || scrolls(element.parentElement));
  const isCut = (element) =>
    element.getBoundingClientRect().right > width + 1 && !scrolls(element.parentElement);
  const textSize = (svg) => (12 * svg.getBoundingClientRect().width) / svg.viewBox.baseVal.width;
  tell({
    panels: all('.panel').length,
    cut: all('body *')
      .filter(isCut)
      .map((element) => element.outerHTML.slice(0, 80))
      .slice(0, 5),
    leastPictureText: Math.min(
      ...all('svg')
        .filter((svg) => svg.checkVisibility())
        .map(textSize),
    ),
    dark: luminance(backgroundOf(document.body)) < 0.1,
    leastContrast: Math.min(
      ...all('b, a, small, mark, p, td, th, pre, em, text, summary, label, li').map(contrast),
    ),
    ran: 'ran' in window,
  });
}

probe();
