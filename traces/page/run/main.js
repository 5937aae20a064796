// Fills the page, from the top down.

showHeadline();
showTimeline();
showLayerPanel();
showCommandPanel();
showLayerTable();
showRoofline();
showBreakdowns();
