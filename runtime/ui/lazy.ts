// Loaded on first use, so that other commands start sooner.
export const loadDashboard = () => import("./dashboard.js");
