package prepare

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/neural"
	"github.com/topolearn/topolearn/internal/buffer"
	"github.com/topolearn/topolearn/internal/modelfile"
)

// Frame says how features enter and leave a network.
type Frame struct {
	// The network's input is (feature - Centre)·Gain.
	Centre []float64 `json:"centre"`
	Gain   float64   `json:"gain"`
	// Lowest and Highest are the features' extremes among the training rows. The decoder's output is kept within them.
	Lowest  []float64 `json:"lowest"`
	Highest []float64 `json:"highest"`
}

// encode takes a row's code, and its inverse is the decoder. The weights are saved as tensors.
type encode struct {
	Frame
	Widths []int `json:"widths"`
	// Fingerprint tells a checkpoint which weights it was made with.
	Fingerprint uint32 `json:"fingerprint"`

	network          neural.Network
	encoder, decoder *neural.Frozen
}

// The step is not marked as nonlinear, because it is the last and nothing could be unscaled without undoing it.
func (*encode) traits() traits { return traits{name: "encode", version: 2, mixes: true} }

func (s *encode) features(inputs []string) (names []string, err error) {
	if len(s.Centre) != len(inputs) || len(s.Lowest) != len(inputs) || len(s.Highest) != len(inputs) || !(s.Gain > 0) {
		return nil, errors.New("it needs a positive gain, and a centre and extremes for each column")
	}
	shape, err := neural.NewNetwork(len(inputs), s.Widths)
	if err != nil {
		return nil, err
	}
	for k := range shape.CodeWidth() {
		names = append(names, fmt.Sprintf("code%d", k+1))
	}
	return names, nil
}

func (s *encode) apply(dst, src []float64) {
	for j, centre := range s.Centre {
		src[j] = (src[j] - centre) * s.Gain
		if math.Abs(src[j]) > largestCentred {
			src[j] = math.Copysign(largestCentred, src[j])
		}
	}
	s.encoder.Run(dst, src)
}

func (s *encode) invert(dst, src []float64) {
	s.decoder.Run(dst, src)
	for j, centre := range s.Centre {
		dst[j] = min(max(dst[j]/s.Gain+centre, s.Lowest[j]), s.Highest[j])
	}
}

func (s *encode) use(network neural.Network) {
	s.network = network
	s.encoder = neural.Freeze(network.Encoder())
	s.decoder = neural.Freeze(network.Decoder())
}

// WithEncoder returns a copy that ends with a trained network.
func (p *Pipeline) WithEncoder(network neural.Network, frame Frame) (*Pipeline, error) {
	s := &encode{Frame: frame}
	s.use(network)
	for _, layer := range network.Encoder() {
		s.Widths = append(s.Widths, layer.Outputs)
		s.Fingerprint = crc32.Update(s.Fingerprint, crc32.IEEETable, buffer.Bytes(layer.Weights))
	}
	longer := *p
	longer.steps = slices.Clip(p.steps)
	longer.widths = slices.Clip(p.widths)
	return &longer, longer.add(s)
}

// Encodes reports whether the pipeline has an encoder.
func (p *Pipeline) Encodes() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool {
		_, ok := s.(*encode)
		return ok
	})
}

// Unmix undoes the steps that mix columns, which leaves the features of [Pipeline.ByColumn].
func (p *Pipeline) Unmix(features []float64) []float64 {
	for k, s := range slices.Backward(p.steps) {
		if !s.traits().mixes {
			break
		}
		inputs := make([]float64, p.widths[k])
		s.invert(inputs, features)
		features = inputs
	}
	return features
}

// AddTensors adds what is too large for the pipeline's JSON: an encoder's weights.
func (p *Pipeline) AddTensors(tensors map[string]modelfile.Tensor) {
	for _, s := range p.steps {
		if s, ok := s.(*encode); ok {
			s.network.AddTensors(tensors)
		}
	}
}

// ReadTensors completes a pipeline that was just read from JSON.
func (p *Pipeline) ReadTensors(file *modelfile.File) error {
	for _, s := range p.steps {
		s, ok := s.(*encode)
		if !ok {
			continue
		}
		network, err := neural.NewNetwork(len(s.Centre), s.Widths)
		if err != nil {
			return err
		}
		if err := network.ReadTensors(file); err != nil {
			return err
		}
		s.use(network)
	}
	return nil
}
