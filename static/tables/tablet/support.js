// Says so if this browser lacks something that the tablet needs. It is written in the JavaScript of
// 2009, so that any browser can run it.
(function () {
  var needs = {
    "AbortSignal.timeout": function () { return AbortSignal.timeout; },
    "Array.findLast": function () { return [].findLast; },
    dialogs: function () { return HTMLDialogElement.prototype.showModal; },
    "durable storage": function () { return indexedDB && localStorage && "durability" in IDBTransaction.prototype; },
    ":has()": function () { return CSS.supports("selector(:has(a))"); },
    "container queries": function () { return CSS.supports("width", "1cqw"); },
    "dvh units": function () { return CSS.supports("height", "1dvh"); },
    "media ranges": function () { return matchMedia("(width >= 0px)").matches; },
    zoom: function () { return CSS.supports("zoom", "1"); }
  };
  var lacking = Object.keys(needs).filter(function (name) {
    try {
      return !needs[name]();
    } catch (error) {
      return true;
    }
  });
  if (!lacking.length) return;
  document.documentElement.className = "unsupported";
  document.addEventListener("DOMContentLoaded", function () {
    document.getElementById("lacking").textContent = lacking.join(", ");
  });
})();
