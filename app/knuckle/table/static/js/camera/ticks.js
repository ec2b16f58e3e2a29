// A worker's timer keeps its pace while the tab is behind another, where the page's own slows to one a second.

setInterval(() => postMessage(null), 22);
