// Files in the browser's store: each one's content once, and a review of it for each tab that has gone its own way.
import { complain } from "./storage.js";

const NAME = "jiaodui.files";
const VERSION = 2;
let database;
let unfinishedWrites = 0;

/** Leaving the page drops a write that has not ended. */
export const isWriting = () => unfinishedWrites > 0;

/** Version 1 had one list of decisions for a file, a row for each. */
function upgrade({ oldVersion, target: { result, transaction } }) {
  const files = oldVersion ? transaction.objectStore("files") : result.createObjectStore("files", { keyPath: "id" });
  const reviews = result.createObjectStore("reviews", { keyPath: "key" });
  reviews.createIndex("file", "file");
  if (!oldVersion) return;
  const contents = files.getAll(), rows = transaction.objectStore("decisions").getAll();
  rows.onsuccess = () => {
    for (const { id, name } of contents.result) {
      reviews.put({ key: id, file: id, name, changed: parseInt(id), decided: rows.result.filter(({ file }) => file === id) });
    }
    result.deleteObjectStore("decisions");
  };
}

function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME, VERSION);
    opening.onupgradeneeded = upgrade;
    opening.onblocked = () => complain("olderTab");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      opening.result.onversionchange = () => opening.result.close();
      resolve(opening.result);
    };
  });
}

const answer = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** Runs `work` on the stores of files and of reviews in one transaction. Transactions take effect in turn. */
async function transact(mode, work) {
  const transaction = (await (database ??= open())).transaction(["files", "reviews"], mode);
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work(transaction.objectStore("files"), transaction.objectStore("reviews")), done]);
  return result;
}

function write(work) {
  unfinishedWrites++;
  return transact("readwrite", work).finally(() => unfinishedWrites--);
}

/** The one changed last comes first. */
export const allReviews = () => transact("readonly", (_, reviews) => answer(reviews.getAll()))
  .then((reviews) => reviews.sort((a, b) => b.changed - a.changed), () => []);

export const contentOf = ({ file }) => transact("readonly", (files) => answer(files.get(file))).then((found) => found?.content);

/** Stores a review, unless it is there, in place of the one under `replacedKey`. */
export const putReview = (review, content, replacedKey) => write(async (files, reviews) => {
  if (await answer(reviews.getKey(review.key))) return;
  reviews.put(review);
  if (replacedKey) reviews.delete(replacedKey);
  if (!(await answer(files.getKey(review.file)))) files.put({ id: review.file, name: review.name, content });
}).catch(() => complain("notStored"));

/** The content goes with its last review. */
export const removeReviews = (file, isUnwanted) => write(async (files, reviews) => {
  const all = await answer(reviews.index("file").getAll(file)), unwanted = all.filter(isUnwanted);
  for (const { key } of unwanted) reviews.delete(key);
  if (unwanted.length === all.length) files.delete(file);
}).catch(() => {});
