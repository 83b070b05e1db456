-- The bits of GHC's results. A foreign call is a real call: it sets errno and uses the rounding mode.
import Foreign.C
import GHC.Float (castDoubleToWord64)
import System.Environment

foreign import ccall unsafe "pow" c_pow :: CDouble -> CDouble -> IO CDouble
foreign import ccall unsafe "rint" c_rint :: CDouble -> IO CDouble
foreign import ccall unsafe "fesetround" c_fesetround :: CInt -> IO CInt

main :: IO ()
main = do
  mapM_ (\text -> let x = read text :: Double in print (8 ** x, 32 ** x, 1024 ** x, x * 10 - 1)) ["10.1", "0.1"]
  print (castDoubleToWord64 (0 / 0))
  zero <- fromIntegral . length <$> getArgs
  resetErrno
  _ <- c_pow (zero + 1e200) 2
  getErrno >>= print . (== eRANGE)
  upward <- c_fesetround 0x800 >> c_rint (zero + 0.5)
  downward <- c_fesetround 0x400 >> c_rint (zero + 0.5)
  _ <- c_fesetround 0
  print (upward, downward)
