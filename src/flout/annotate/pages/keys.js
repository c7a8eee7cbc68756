addEventListener("keydown", (event) => {
  // A key that is held down would vote on tasks that nobody has looked at.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key)?.click();
});
