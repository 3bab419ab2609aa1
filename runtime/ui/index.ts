/** The dashboard. */
export type { DashboardOptions } from "./dashboard.js";
export { loadDashboard } from "./lazy.js";
