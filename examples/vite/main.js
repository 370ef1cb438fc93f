import { readCSV, select } from "riata";

const form = document.querySelector("form");
const output = document.querySelector("pre");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const table = await readCSV(form.file.files[0]);
    const fit = await select(table, { y: form.response.value, cv: true });
    output.textContent = fit.summary();
  } catch (error) {
    output.textContent = error.message;
  }
});
