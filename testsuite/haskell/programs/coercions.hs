-- unsafeCoerce between boxes of equal layout, and in thunks that are never evaluated.
-- `Age` has the layout of an `Int` only if GHC unpacks its field.
{-# OPTIONS_GHC -O #-}
import Data.IORef
import Data.Word
import Foreign.Ptr
import GHC.Exts (Any)
import System.Environment
import Unsafe.Coerce

data Age = Age !Int deriving Show
data Point = Point !Double !Double !Double
data Dynamic = Dynamic Bool !Any

convert :: a -> b
convert = unsafeCoerce
{-# NOINLINE convert #-}

doubled :: Dynamic -> (Bool, Double, Double)
doubled (Dynamic isDouble x) = (isDouble, unsafeCoerce x * 2, case unsafeCoerce x of Point _ _ z -> z)

main :: IO ()
main = do
  n <- length <$> getArgs
  print (convert (0x3ff0000000000000 + fromIntegral n :: Word64) :: Double)
  print (convert (fromIntegral n :: Word64) :: Double)
  print (convert (0x3f800000 + fromIntegral n :: Word32) :: Float)
  print (convert (fromIntegral n + 1.5 :: Double) :: Word64)
  print (convert (n + 7) :: Age, convert (Age (n + 8)) :: Int, convert (n + 16) `minusPtr` nullPtr)
  values <- newIORef [Dynamic True (unsafeCoerce (1.5 :: Double)), Dynamic False (unsafeCoerce n)]
  results <- newIORef . map doubled =<< readIORef values
  readIORef results >>= mapM_ (\(isDouble, x, _) -> putStrLn (if isDouble then show x else "not a Double"))
