-- | A synchronous circuit at the level of gates, where a wire is a lazy stream.
module Circuit (run) where

import Data.List (transpose)
import Random

data Bit = Low | High deriving (Eq, Enum)

type Wire = [Bit]

-- | The least significant wire is first.
type Bus = [Wire]

nand2, and2, or2, xor2 :: Wire -> Wire -> Wire
nand2 = zipWith (\a b -> if a == High && b == High then Low else High)
and2 a b = invert (nand2 a b)
or2 a b = nand2 (invert a) (invert b)
xor2 = zipWith (\a b -> if a == b then Low else High)

invert :: Wire -> Wire
invert = map (\a -> if a == High then Low else High)

delay :: Wire -> Wire
delay = (Low :)

multiplex :: Wire -> Wire -> Wire -> Wire
multiplex select a b = or2 (and2 (invert select) a) (and2 select b)

fullAdder :: Wire -> Wire -> Wire -> (Wire, Wire)
fullAdder carry a b = (xor2 partial carry, or2 (and2 a b) (and2 partial carry))
  where partial = xor2 a b

rippleAdder :: Wire -> Bus -> Bus -> Bus
rippleAdder carry (a : as) (b : bs) = total : rippleAdder next as bs
  where (total, next) = fullAdder carry a b
rippleAdder _ _ _ = []

multiplier :: Bus -> Bus -> Bus
multiplier as bs = foldr1 (rippleAdder (repeat Low))
  [take width (replicate shift (repeat Low) ++ map (and2 b) as) | (shift, b) <- zip [0 ..] bs]

width :: Int
width = 8

-- | The shape of the result does not depend on the input, so a register can be in a feedback loop.
register :: Bus -> Bus
register input = [delay (input !! i) | i <- [0 .. width - 1]]

counter :: Bus
counter = register (rippleAdder (repeat High) counter (replicate width (repeat Low)))

shiftRegister :: Wire -> Bus
shiftRegister input = state
  where state = register (foldr xor2 input [state !! tap | tap <- [3, 4, 5, 7]] : state)

accumulator :: Wire -> Bus -> Bus
accumulator enable input = state
  where state = register (zipWith (multiplex enable) state (rippleAdder (repeat Low) state input))

sampleBus :: Bus -> [Int]
sampleBus = map (foldr (\bit rest -> fromEnum bit + 2 * rest) 0) . transpose

run :: Int -> Integer
run n = checksum (take n (sampleBus (accumulator (noise 1) (multiplier counter (shiftRegister (noise 2))))))
  where noise seed = [toEnum (r `mod` 2) | r <- randoms seed]
