import { announce, hear } from "./dom.js";

const NO_ACCESS = 4403;
const LONGEST_PAUSE = 5000;

/** A websocket that keeps coming back. Its messages are announced as "socket:<type>". */
export function connect(path) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  let socket;
  let pause = 200;
  let isLocked = false;
  hear("socket:locked", () => (isLocked = true));
  const open = () => {
    socket = new WebSocket(url);
    socket.onopen = () => {
      pause = 200;
      announce("socket:open");
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      announce(`socket:${message.type}`, message);
    };
    socket.onclose = ({ code }) => {
      if (code === NO_ACCESS) announce("socket:locked");
      if (isLocked) return;
      announce("socket:closed");
      pause = Math.min(pause * 1.6, LONGEST_PAUSE);
      setTimeout(open, pause * (0.5 + Math.random() / 2));
    };
  };
  open();
  return (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
}
