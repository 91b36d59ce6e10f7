// The page as a visitor sees it, with the content of web components, as HTML. Null if it is longer than `most`.
// Text that an earlier snapshot took and that has stood since, such as a footer's, is left out.
(most) => {
  const taken = (window[Symbol.for("sitegist")] ??= new WeakMap());
  const inert = document.implementation.createHTMLDocument("");
  const isUnseen = (node) =>
    ["noscript", "style", "template"].includes(node.localName) ||
    (node.localName === "script" && node.type !== "application/ld+json") ||
    (node.nodeType === Node.TEXT_NODE && node.data.trim() && taken.get(node) === node.data);
  const childrenOf = (node) => {
    const assigned = node.localName === "slot" ? node.assignedNodes() : [];
    return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
  };
  const root = inert.importNode(document.documentElement);
  const waiting = [[document.documentElement, root]];
  while (waiting.length) {
    const [node, copy] = waiting.pop();
    for (const child of childrenOf(node)) {
      if (isUnseen(child)) continue;
      taken.set(child, child.data);
      waiting.push([child, copy.appendChild(inert.importNode(child))]);
    }
  }
  const html = root.outerHTML;
  return typeof html === "string" && html.length <= most ? html : null;
}
