// Loaded on first use, so that other commands start sooner.
export const loadExplain = () => import("./explain-plan.js");
