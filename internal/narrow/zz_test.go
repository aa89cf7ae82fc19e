package narrow
import ("testing";"fmt";"math"
	"github.com/terrane/terrane/geom"
	"github.com/terrane/terrane/internal/rng")
func TestZZ(t *testing.T){
	var f Finder
	bad:=map[string]int{}
	for try := range 60000 {
		r := rng.New(6, uint64(try))
		body, feature := cylinderPair(&r, &f, r.Range(-0.008, 0.012))
		var want Contact
		Closest(&body.convex, &feature.convex, 1, &want)
		cl:=f.Find(&body, geom.Vec3{}, 0.02)
		var x axis
		f.findAxis(feature,&body,0.02,&x)
		why:=""; deepest := math.MaxFloat64
		if cl>want.Distance+1e-5 {why="clear"} else if len(f.Manifolds)!=1 {why="none"} else {
		m:=&f.Manifolds[0]
		for _, p := range m.Points[:m.Count] {
			deepest = min(deepest, p.Separation)
			onBody, onFeature := p.OnBody.AddScaled(m.Normal, -m.RadiusB), p.OnFeature.AddScaled(m.Normal, m.RadiusA)
			if distance(onBody,0,&body.convex)>0.002 {why="onbody"}
			if distance(onFeature,0,&feature.convex)>0.004 {why="onfeat"}
		}
		if math.Abs(want.Distance-deepest)>0.0015 {why="depth"}
		if why=="" && cl<want.Distance-0.001 {why="axis"}
		}
		if why!="" { k:=fmt.Sprint(why," ",feature.convex.kind,body.convex.kind,feature.isCylinder()&&!feature.isRound()); bad[k]++
		 if bad[k]<=2 {fmt.Printf("%s try %d want %.5f cl %.5f deep %.5f src %d crossed %v n.n %.5f leanA %.5f leanB %.5f wantlean %.5f %.5f\n",k,try,want.Distance,cl,min(deepest,9),x.source,x.crossed,x.normal.Dot(want.Normal),x.normal.Dot(feature.convex.v[1]),x.normal.Dot(body.convex.v[1]),want.Normal.Dot(feature.convex.v[1]),want.Normal.Dot(body.convex.v[1]))}}
	}
	fmt.Println(bad,Stalls)
}
