// Package pgstore keeps a world in PostgreSQL, for one server or for many.
//
// [Open] is for a server that has the world to itself, as a game has its save file. [Join] is for one of many, which
// package zones then runs. [Inspect] only reads. The tables are made if they are new, in the first schema of the search
// path, so several worlds can share a database by giving each a schema: add "?search_path=name" to the URL.
//
// No error holds the URL or its password. docs/scaling.md has the schema and the rates.
package pgstore
