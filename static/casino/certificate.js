// A request over TLS succeeds only once this device trusts the house. Then it can go straight on.
const onward = document.getElementById("onward");

function goOnIfTrusted() {
  fetch(onward.dataset.probe, { mode: "no-cors", cache: "no-store" }).then(
    () => location.replace(onward.href),
    () => setTimeout(goOnIfTrusted, 3000),
  );
}

// Someone who came for the page itself, to set up another device, stays on it.
if (new URLSearchParams(location.search).has("next")) goOnIfTrusted();
