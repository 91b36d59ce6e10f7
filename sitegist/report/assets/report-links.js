// Every page keeps the directory's filters after the # of its address, and hands them on through its links.
"use strict";

function keepFiltersInLinks() {
  for (const link of document.querySelectorAll("a[data-keeps-filters]")) {
    link.setAttribute("href", link.getAttribute("href").split("#")[0] + location.hash);
  }
}

document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault(); // following it would replace the filters
  document.querySelector("#content").focus();
});
addEventListener("hashchange", keepFiltersInLinks);
keepFiltersInLinks();
