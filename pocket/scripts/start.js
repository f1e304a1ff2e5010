// Start the shell, or say that this browser is too old. Any browser can read this file.

(function start() {
  var able = false;
  try {
    able =
      window.top === window && // a host that sends no headers cannot forbid frames
      "serviceWorker" in navigator &&
      "locks" in navigator &&
      "indexedDB" in window &&
      "WebAssembly" in window &&
      "DecompressionStream" in window &&
      "timeout" in AbortSignal &&
      CSS.supports("selector(:has(a))");
  } catch (_refused) {}
  var script = document.createElement("script");
  var notice = document.getElementById("too-old");
  script.type = "module";
  script.src = "static/shell.js";
  if (able) document.head.appendChild(script);
  else if (notice) notice.hidden = false;
})();
