// Draws the map of sites. Their points come with the report, so this only scales and paints them.
"use strict";

class SiteMap {
  static LABEL = { width: 124, height: 40 };
  static MOST_NAMED = 40; // with more dots than this in view, their names would hide them

  constructor(figure, sites, regions, { onRegion, linkTo }) {
    Object.assign(this, { sites: sites.filter((site) => site.point), regions, onRegion, linkTo, dots: [] });
    const parts = [".plane", "canvas", ".labels", ".tip", "#scroll-hint"].map((name) => figure.querySelector(name));
    [this.plane, this.canvas, this.labels, this.tip, this.scrollHint] = parts;
    this.hues = new Map(regions.map(({ group, x, y }) => [group, (Math.atan2(y, x) * 180) / Math.PI]));
    this.canvas.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.point(event));
    this.canvas.addEventListener("pointerdown", (event) => (this.isTouch = event.pointerType !== "mouse"));
    this.canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && (this.tip.hidden = true));
    // A finger cannot hover, so its tap shows the tip, which is the link.
    this.canvas.addEventListener("click", (event) => this.point(event) && !this.isTouch && this.tip.click());
    const redraw = () => figure.hidden || this.draw(this.matching, this.group);
    addEventListener("resize", redraw);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  // Show all regions or only that of `group`, with the `matching` sites in colour.
  draw(matching, group) {
    Object.assign(this, { matching, group });
    const chosen = this.regions.filter((region) => region.group === group);
    const regions = chosen.length ? chosen : this.regions;
    const { place, scale } = this.fit(regions);
    const sites = chosen.length ? this.sites.filter((site) => site.group === group) : this.sites;
    const area = regions.reduce((sum, { radius }) => sum + (radius * scale) ** 2, 0);
    this.size = Math.max(1, Math.min(7, 0.6 * Math.sqrt(area / sites.length)));
    const dots = sites.map((site) => ({ site, ...place(...site.point) }));
    this.dots = dots.filter(({ site }) => matching.has(site));
    const discs = regions.map((region) => ({ region, ...place(region.x, region.y), r: region.radius * scale + 6 }));

    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const paint = ({ x, y }, radius, name, opacity) => {
      pen.fillStyle = `oklch(0.62 0.13 ${this.hues.get(name)} / ${opacity})`;
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    for (const disc of discs) paint(disc, disc.r, disc.region.group, 0.11);
    for (const dot of dots) if (!matching.has(dot.site)) paint(dot, this.size * 0.7, dot.site.group, 0.2);
    const size = this.dots.length * 10 < dots.length ? Math.max(this.size, 3) : this.size;
    for (const dot of this.dots) paint(dot, size, dot.site.group, 1);
    if (chosen.length && this.dots.length <= SiteMap.MOST_NAMED) this.writeNames(pen);
    this.labels.replaceChildren(...discs.map((disc) => this.label(disc)));
    this.tip.hidden = true;
  }

  // Size the canvas for these regions and their labels.
  fit(regions) {
    const { width: labelWidth, height: labelHeight } = SiteMap.LABEL;
    const extent = (axis) => [
      Math.min(...regions.map((region) => region[axis] - region.radius)),
      Math.max(...regions.map((region) => region[axis] + region.radius)),
    ];
    const [[left, right], [top, bottom]] = [extent("x"), extent("y")];
    const margins = labelWidth - 2 * Math.min(...regions.map(({ radius }) => radius), 45);
    // Labels keep their size, so on a narrow screen the map scrolls rather than shrinks.
    this.plane.style.minWidth = regions.length > 1 ? `${Math.floor(0.92 * (right - left) + margins)}px` : "";
    const width = this.plane.clientWidth;
    this.scrollHint.hidden = width <= this.plane.parentNode.clientWidth;
    const scale = Math.min((width - margins) / (right - left), Math.max(1, 380 / (bottom - top)));
    const height = Math.ceil((bottom - top) * scale + labelHeight + 32);
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.canvas.style.height = `${height}px`;
    const place = (x, y) => ({ x: width / 2 + (x - (left + right) / 2) * scale, y: 16 + (y - top) * scale });
    return { place, scale };
  }

  label({ region, x, y, r }) {
    const [button, name, detail] = ["button", "b", "span"].map((tag) => document.createElement(tag));
    [name.textContent, detail.textContent] = [region.label, region.detail];
    button.append(name, detail);
    Object.assign(button, { type: "button", title: region.group, value: region.group });
    Object.assign(button.style, { left: `${x}px`, top: `${y + r}px`, maxWidth: `${SiteMap.LABEL.width}px` });
    button.classList.toggle("empty", !this.dots.some(({ site }) => site.group === region.group));
    button.addEventListener("click", () => this.onRegion(region.group));
    return button;
  }

  writeNames(pen) {
    const { color, fontFamily } = getComputedStyle(this.canvas);
    Object.assign(pen, { fillStyle: color, font: `12px ${fontFamily}`, textAlign: "center" });
    const taken = [];
    for (const { site, x, y } of this.dots) {
      const name = site.name.length > 22 ? `${site.name.slice(0, 21)}…` : site.name;
      const half = pen.measureText(name).width / 2 + 2;
      if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 14)) continue;
      taken.push({ x, y, half });
      pen.fillText(name, x, y + this.size + 13);
    }
  }

  // Show the tip of the dot nearest to the pointer, and say whether there is one.
  point({ offsetX, offsetY }) {
    let [nearest, least] = [null, this.size + 10];
    for (const dot of this.dots) {
      const distance = Math.hypot(dot.x - offsetX, dot.y - offsetY);
      if (distance < least) [nearest, least] = [dot, distance];
    }
    const { tip } = this;
    tip.hidden = !nearest;
    this.canvas.style.cursor = nearest ? "pointer" : "";
    if (!nearest) return false;
    const { site, x, y } = nearest;
    tip.href = this.linkTo(site);
    tip.firstChild.textContent = site.name;
    tip.lastChild.textContent = site.description ?? site.phrases.split(" · ", 6).join(" · ");
    tip.style.pointerEvents = this.isTouch ? "" : "none";
    const { scrollLeft, clientWidth } = this.plane.parentNode;
    const left = Math.min(x - tip.offsetWidth / 2, scrollLeft + clientWidth - tip.offsetWidth);
    tip.style.left = `${Math.max(scrollLeft, left)}px`;
    tip.style.top = `${y > tip.offsetHeight + 14 ? y - tip.offsetHeight - 14 : y + 14}px`;
    return true;
  }
}
