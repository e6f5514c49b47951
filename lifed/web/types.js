// The protocol's shapes, as far as the page uses them. Counts are bigints: they pass 2^53.

/**
 * @typedef {[number, number]} Cell
 * @typedef {{top: number, left: number, rows: number, cols: number}} Region
 * @typedef {{generation: bigint, population: bigint, warnings?: string[]}} Result
 * @typedef {{generation: bigint, undo: number | null, redo: number | null, ahead?: bigint}} Reach
 * @typedef {Result & {running: boolean, rate: number | "max", rule: string, edge: string,
 *   rows: number | null, cols: number | null, viewers: number, locked: boolean,
 *   bounds: Region | null, history: Reach, owner?: string, task?: Task,
 *   palette?: string[], state_names?: string[], shape?: string, match?: MatchStatus | null, stride?: number}} Status
 * @typedef {{team: number, name: string, territory: Region, computer: boolean, seats: number, ready: number,
 *   players: {name: string, ready: boolean}[]}} Team
 * @typedef {{kind: "duel" | "arena", phase: "waiting" | "placing" | "running" | "over"}} MatchStage
 * @typedef {MatchStage & {round: number, scores: number[], winner: number | null, teams: Team[], rounds: number,
 *   budget: number, generations: number, level: string | null, seconds_left: number | null, paused: boolean,
 *   abandoned: boolean, graph: number[][], replay: number | null}} MatchStatus
 * @typedef {MatchStage & {teams: number, seats: number, open: boolean}} MatchListing
 * @typedef {{team: number | null, territory: Region | null, round: number, left: number, ready: boolean,
 *   cells: Cell[], team_cells: Cell[]}} Seated
 * @typedef {{top: number, left: number, scale: number, grid: string[], states?: string[]}} Picture
 * @typedef {Picture & {states: string[], scores: number[]}} Replayed
 * @typedef {{title: string, text: string, budget: number | null, area: Region | null, library: boolean,
 *   assigned: boolean, solved: boolean}} Task
 * @typedef {{name: string, role: string, muted: boolean, daemon_host: boolean}} Standing
 * @typedef {Standing & {type: "hello", game: string, person: number, status: Status,
 *   identity: string | null, own_game: string | null, spotlight: string | null}} Hello
 * @typedef {Result & Picture & {type: "frame", seq: number, running: boolean}} Frame
 * @typedef {{who: string, kind?: string, summary: string, generation: bigint, identity?: string | null, entry?: number}} Happening
 * @typedef {Happening & {entry: number, kind: string, time: number}} HistoryEntry
 * @typedef {Happening & {type: "event", kind: string, entry?: number, undo?: number,
 *   redo?: number, restarts?: boolean, daemon_host?: boolean, game?: string}} GameEvent
 * @typedef {Standing & {id: number, identity: string | null, cursor: Cell | null,
 *   view: Region | null, following: number | null}} Person
 * @typedef {Hello | Frame | GameEvent | (Status & {type: "status"}) | (Standing & {type: "standing"})
 *   | {type: "people", people: Person[]} | (Seated & {type: "seat"})} Notice
 * @typedef {{name: string | null, discoverer?: string | null, comments?: string[]}} Credits
 * @typedef {Credits & {rows: number, cols: number, rule: string | null, cells: Cell[],
 *   states?: number[], palette?: string[], marks?: [number, number, number][], offset?: Cell, frame?: [number, number]}} Inspected
 * @typedef {{reason: string, state?: number}} Explained
 * @typedef {{key: string, name: string, kind: string | null, period: number | null,
 *   speed: string | null, discoverer: string | null, rule?: string | null, folder?: string}} Listing
 * @typedef {{patterns: Listing[], folders?: string[], total?: bigint}} Listed
 * @typedef {{apgcode: string, name: string | null, count: number, places: Region[]}} CensusLine
 * @typedef {{kind: string, searched: number, since: bigint | null, objects: CensusLine[]}} Censused
 * @typedef {{type: "reply", id: number, result: object}
 *   | {type: "error", id: number | null, code: string, message: string}
 *   | {type: "progress", id: number, done: bigint, total: bigint}} Answer
 * @typedef {(done: bigint, total: bigint) => void} OnProgress
 * @typedef {"connecting" | "connected" | "silent" | "reconnecting"
 *   | "refused" | "removed" | "dismissed" | "deleted" | "left"} LinkState
 * @typedef {{kind: string, searched: number, since: bigint | null, period: number | null,
 *   displacement: Cell | null, apgcode: string | null}} Identified
 * @typedef {{name: string, generation: bigint, population: bigint, running: boolean,
 *   viewers: number, problem?: string, owner?: string, identity?: string, memory?: number, disk?: number,
 *   match?: MatchListing, node?: string}} GameListing
 * @typedef {{name: string, games: number, running: boolean, takes_games: boolean}} NodeListing
 * @typedef {{name: string, game: string, url: string, role: string, identity: string, muted: boolean,
 *   qr?: string[]}} Invitation
 * @typedef {{name: string, owner: string | null, people: string[], muted: boolean, generation: bigint,
 *   running: boolean, task: string | null, solved: boolean, grid: string[] | null,
 *   states?: string[], palette?: string[], match?: MatchListing | null}} Tile
 * @typedef {{key: string, title: string, text: string}} Puzzle
 * @typedef {{name: string, solved: boolean, cells: number | null, attempts: number}} Marks
 *
 * @typedef {{status: Status, inspect: Inspected, place: {at: Cell}, export: {text: string},
 *   patterns: Listed, census: Censused, about: Credits, transform: {region: Region}, reset: Reach, history: {entries: HistoryEntry[]},
 *   undo: Reach, redo: Reach, step: {completed: boolean}, identify: Identified, explain: Explained,
 *   games: {games: GameListing[]}, rename: {name: string},
 *   invite: {invitations: Invitation[], csv: string, restricted: boolean}, purge: {deleted: string[]},
 *   revert: {entry: number, reverted: number[]}, puzzles: {puzzles: Puzzle[]},
 *   wall: {tiles: Tile[], total: bigint, stamp: number, spotlight: string | null},
 *   check: {solved: boolean, reason: string}, report: {task: string, people: Marks[], csv: string},
 *   enlist: Seated, move: Seated, ready: Seated, seat: Seated, preview: Replayed, replay: Replayed,
 *   nodes: {nodes: NodeListing[]}, relocate: {node: string}, empty: {remaining: string[]},
 *   ladder: {people: {name: string, rating: number, played: number, won: number}[]},
 *   share: {role: string, links: {url: string, qr: string[]}[]}, [command: string]: {}}} Results
 */

export {};
