// Small sums, and numbers as people read them.
/* exported clamp, countWhile, boxAround, showNumber, showRounded, showSeconds, showClock, readClock */
"use strict";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * How many items pass `test`, in a list where all that do come first.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} test
 */
function countWhile(items, test) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (test(items[middle])) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/**
 * @param {number[][]} points
 * @param {number} [margin]
 * @returns {Box | null}
 */
function boxAround(points, margin = 0) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    [left, right] = [Math.min(left, x - margin), Math.max(right, x + margin)];
    [top, bottom] = [Math.min(top, y - margin), Math.max(bottom, y + margin)];
  }
  return points.length ? { x: left, y: top, width: right - left, height: bottom - top } : null;
}

/** @param {number} value */
const showNumber = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));

/**
 * To a whole number, or to three digits.
 * @param {number} value
 */
const showRounded = (value) => String(Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** @param {number} seconds */
const showSeconds = (seconds) => seconds.toFixed(3).replace(/0$/, "");

/**
 * As "2:05" or "2:05.25".
 * @param {number} seconds
 */
function showClock(seconds) {
  const hundredths = Math.round(seconds * 100);
  const rest = (hundredths % 6000) / 100;
  return `${Math.floor(hundredths / 6000)}:${rest < 10 ? "0" : ""}${rest}`;
}

/**
 * The seconds in "125.5" or "2:05.5", or null.
 * @param {string} text
 */
function readClock(text) {
  const parts = /^\s*(?:(\d+):)?(\d+(?:\.\d*)?)\s*s?\s*$/.exec(text);
  return parts && Number(parts[1] ?? 0) * 60 + Number(parts[2]);
}
