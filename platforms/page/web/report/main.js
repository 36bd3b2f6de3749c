// Fills in report.html from the data that report_page.cpp gives it.
"use strict";

for (const map of [data.heat, data.hardware, data.picture, data.activity].filter(Boolean)) {
  map.frames = JSON.parse(map.frames);
}

showHeader(`Simulated by wsesim ${data.wsesim_version}`);
showWarnings(data.warnings);
showSummary();
showTimeByRole(data.roles);
showBudget(data.budget);
showCost(data.cost);
showHeatMaps(data.heat);
if (data.hardware) {
  showHardware(data.hardware);
}
if (data.picture) {
  showPicture(data.picture);
}
showDrawings(data.drawings ?? []);
if (data.activity) {
  showActivity(data.activity);
}
if (data.routes.colors.length > 0) {
  showRoutes(data.routes);
}
if (data.listing) {
  showListing(data.listing);
}
keepControls();
document.body.dataset.state = "drawn";
