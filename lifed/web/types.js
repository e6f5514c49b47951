// The protocol's shapes, as far as the page uses them. Counts are bigints: they pass 2^53.

/**
 * @typedef {[number, number]} Cell
 * @typedef {{top: number, left: number, rows: number, cols: number}} Region
 * @typedef {{generation: bigint, population: bigint, warnings?: string[]}} Result
 * @typedef {{generation: bigint, undo: number | null, redo: number | null, ahead?: bigint}} Reach
 * @typedef {Result & {running: boolean, rate: number | "max", rule: string, edge: string,
 *   rows: number | null, cols: number | null, viewers: number, locked: boolean,
 *   bounds: Region | null, history: Reach}} Status
 * @typedef {{type: "hello", game: string, role: string, name: string, person: number,
 *   status: Status}} Hello
 * @typedef {Result & {type: "frame", seq: number, running: boolean, top: number, left: number,
 *   scale: number, grid: string[]}} Frame
 * @typedef {{who: string, summary: string, generation: bigint}} Happening
 * @typedef {Happening & {type: "event", kind: string, entry?: number, undo?: number,
 *   redo?: number, restarts?: boolean}} GameEvent
 * @typedef {{id: number, name: string, role: string, cursor: Cell | null,
 *   view: Region | null, following: number | null}} Person
 * @typedef {Hello | Frame | GameEvent | (Status & {type: "status"})
 *   | {type: "people", people: Person[]}} Notice
 * @typedef {{name: string | null, rows: number, cols: number, cells: Cell[]}} Inspected
 * @typedef {{key: string, name: string, kind: string | null, period: number | null,
 *   speed: string | null, discoverer: string | null}} Listing
 * @typedef {{type: "reply", id: number, result: object}
 *   | {type: "error", id: number | null, code: string, message: string}
 *   | {type: "progress", id: number, done: bigint, total: bigint}} Answer
 * @typedef {(done: bigint, total: bigint) => void} OnProgress
 * @typedef {"connecting" | "connected" | "silent" | "reconnecting"
 *   | "refused" | "removed" | "deleted" | "left"} LinkState
 * @typedef {{kind: string, searched: number, since: bigint | null, period: number | null,
 *   displacement: Cell | null, apgcode: string | null}} Identified
 * @typedef {{name: string, generation: bigint, population: bigint, running: boolean,
 *   viewers: number, problem?: string}} GameListing
 *
 * @typedef {{status: Status, inspect: Inspected, place: {at: Cell}, export: {text: string},
 *   patterns: {patterns: Listing[]}, history: {entries: (Happening & {entry: number, time: number})[]},
 *   undo: Reach, redo: Reach, step: {completed: boolean}, identify: Identified,
 *   games: {games: GameListing[]}, rename: {name: string},
 *   share: {role: string, links: {url: string, qr: string[]}[]}, [command: string]: {}}} Results
 */

export {};
