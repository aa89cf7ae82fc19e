package shape

var NewPolytope = newPolytope

const MaxHullVertices = maxHullVertices
