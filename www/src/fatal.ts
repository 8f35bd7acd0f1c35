/** For failures after which the Rust side can no longer draw. The first one is the cause of any others. */
export function showFatal(message: string): void {
  if (document.querySelector(".fatal")) return;
  const notice = Object.assign(document.createElement("p"), { className: "fatal", role: "alert" });
  notice.textContent = message;
  document.getElementById("splash")?.remove();
  document.body.prepend(notice);
}
