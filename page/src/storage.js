// JSON values in Web Storage, which may be full, or disabled so that any access throws.

/** @typedef {"localStorage" | "sessionStorage"} StorageArea */

/**
 * @param {StorageArea} area
 * @param {string} key
 * @returns {any} The value, or `null` if it is missing or unreadable.
 */
export function loadItem(area, key) {
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {StorageArea} area
 * @param {string} key
 * @param {unknown} value `null` removes the item.
 * @returns {boolean} Whether the write succeeded.
 */
export function saveItem(area, key, value) {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {StorageArea} area
 * @returns {string[]}
 */
export function listKeys(area) {
  try {
    return Object.keys(window[area]);
  } catch {
    return [];
  }
}
