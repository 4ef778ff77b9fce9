// Puts a public chat on any site, as a bubble in the corner. It is a classic script, which needs no CORS, and sets its
// styles from here, which a site's content policy allows.
{
  const { chat, label = "Chat", colour = "#2757d6" } = document.currentScript.dataset;
  const OPEN = "M4 4h16v12H9l-5 4z";
  const CLOSE = "M6 6l12 12M18 6L6 18";

  const host = document.createElement("div");
  const button = Object.assign(document.createElement("button"), { title: label, ariaLabel: label });
  const frame = Object.assign(document.createElement("iframe"), { title: label, allow: "clipboard-write" });
  const icon = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = icon.appendChild(document.createElementNS(icon.namespaceURI, "path"));

  const floating = { position: "fixed", zIndex: 2147483000, right: "16px", boxShadow: "0 4px 24px #0004", border: 0 };
  Object.assign(button.style, floating, {
    bottom: "16px",
    width: "56px",
    height: "56px",
    padding: "15px",
    borderRadius: "50%",
    background: colour,
    cursor: "pointer",
  });
  Object.assign(frame.style, floating, {
    bottom: "84px",
    width: "min(400px, 100vw - 32px)",
    height: "min(620px, 100dvh - 100px)",
    borderRadius: "14px",
    background: "#fff",
  });
  Object.assign(icon.style, { fill: "none", stroke: "#fff", strokeWidth: 2, strokeLinejoin: "round" });
  icon.setAttribute("viewBox", "0 0 24 24");

  const show = (isOpen) => {
    if (isOpen && !frame.src) frame.src = chat; // so that nothing is loaded for those who never open it
    frame.hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
    path.setAttribute("d", isOpen ? CLOSE : OPEN);
  };

  show(false);
  button.append(icon);
  button.addEventListener("click", () => show(frame.hidden));
  host.attachShadow({ mode: "open" }).append(button, frame);
  if (document.body) document.body.append(host);
  else document.addEventListener("DOMContentLoaded", () => document.body.append(host));
}
