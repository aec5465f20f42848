// This runs last, once the rows are unpacked and everything is drawn.
document.querySelector("main").ariaBusy = null;
